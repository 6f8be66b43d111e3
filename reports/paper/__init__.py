"""All that is particular to "Dynamic Graph Embedding via LSTM History Tracking" (DSAA 2019) and its protocol."""

from .chance import caveats
from .claims import claims_section
from .figures import METHODS, beside_ours

__all__ = ["METHODS", "beside_ours", "caveats", "claims_section"]
