"""The datasets that are downloaded: their sources, content hashes, cuts and credit."""

from typing import Any

from bench import TemporalGraph, dataset
from bench.data.options import Cut

from . import credits
from .downloads import GITHUB, Download
from .formats import coauthors, daily_files, downloaded, edge_list, zipped

SNAP = "https://snap.stanford.edu/data/"
NETWORK_REPOSITORY = "https://nrvis.com/download/data/dynamic/"
SOCIOPATTERNS = "https://sociopatterns.org/assets/data/"
AMINER = "https://lfs.aminer.cn/lab-datasets/citation/"
# Second sources, pinned to a commit.
REPOSITORY_COPY = GITHUB + "ashfaq1701/ctdne-evaluation/" + "cd8a13e3b43c66f394fa1f252a8980acf0f2ba0e/"
SNAP_COPY = (
    GITHUB
    + "USFDataVisualization/Persistent-Homology-On-Time-Varying-Graphs/"
    + "fb38be6585af192e481bab4efbae227d5b71ed23/"
)
TADDY = GITHUB + "yuetan031/TADDY_pytorch/" + "dfe15ddbbc179ed0ca9a96482fe1696dfbcb5bcd/"
OTHER_COPY = GITHUB + "BHafsa/DynmaicGraph/" + "5c79c1e0731c596e0661f320042428978d205f77/"
SOCIOPATTERNS_COPY = GITHUB + "SocioPatterns/sociopatterns.github.io/" + "2056f9797d6f48b74c8c57d2738f5712125c135a/"

PLAIN = edge_list("source,target,time")
WEIGHT_THEN_TIME = edge_list("source,target,weight,time")
TIME_FIRST = edge_list("time,source,target")


def _aminer(name: str, dump: str, mib: int, years: range) -> Any:
    file = Download(dump, (AMINER + dump,), sha256=None, mib=mib)

    def build(*, source: str | None = None, cut: Cut = Cut("year", history=5)) -> TemporalGraph:
        return coauthors(source or file.fetch(), years, cut)

    build.__doc__ = f"Co-authorships in two research areas, {years[0]} to {years[-1]} ({mib:,} MB)."
    return dataset(
        build,
        name=name,
        title=name.capitalize(),
        citation=credits.AMINER,
        licence="see its source",
        downloads=lambda values: [] if values["source"] else [file],
    )


radoslaw = downloaded(
    "radoslaw",
    "Radoslaw",
    "E-mail in a manufacturing company.",
    [
        Download(
            "ia-radoslaw-email.edges.gz",
            (NETWORK_REPOSITORY + "ia-radoslaw-email.zip", REPOSITORY_COPY + "data/ia-radoslaw-email.edges"),
            "8c943071aa102bc14c14cb8f135308b499dd7f2c518c4d2b127fab614942dd1e",
        )
    ],
    WEIGHT_THEN_TIME,
    Cut("7d"),
    credits.both(credits.RADOSLAW, credits.NETWORK_REPOSITORY),
)
contact = downloaded(
    "contact",
    "Contact",
    "Contacts between people who carried wireless devices.",
    [
        Download(
            "ia-contact.edges.gz",
            (
                NETWORK_REPOSITORY + "ia-contact.zip",
                GITHUB + "ashfaq1701/ctdne-evaluation/cd8a13e3b43c66f394fa1f252a8980acf0f2ba0e/data/ia-contact.edges",
            ),
            "3dc152b5eb55694fd6bb216aa56d0484cf55689641966318b17d0cda816124cd",
        )
    ],
    WEIGHT_THEN_TIME,
    Cut("2h", drop_empty=True),
    credits.both(credits.CONTACT, credits.NETWORK_REPOSITORY),
)
ubuntu = downloaded(
    "ubuntu",
    "Ubuntu",
    "Answers to questions on Ask Ubuntu.",
    [
        Download(
            "sx-askubuntu-a2q.txt.gz",
            (
                SNAP + "sx-askubuntu-a2q.txt.gz",
                GITHUB + "BHafsa/DynmaicGraph/5c79c1e0731c596e0661f320042428978d205f77/sx-askubuntu-a2q.txt.gz",
            ),
            "1791fb86d5ae6923831869e68d31a8db19fb4bf1a24c6de1cf11635a6f08a21d",
        )
    ],
    PLAIN,
    Cut(79, equal_count=True),
    credits.MOTIFS,
)
st_ov = downloaded(
    "st-ov",
    "St-Ov",
    "Comments on answers on MathOverflow.",
    [
        Download(
            "sx-mathoverflow-c2a.txt.gz",
            (SNAP + "sx-mathoverflow-c2a.txt.gz", SNAP_COPY + "data/sx-mathoverflow-c2a.txt.gz"),
            "76c0ee20dcb9dcaa038549b678252df7b2436ab0bdb2d035057258e8723d6f84",
        )
    ],
    PLAIN,
    Cut(58, history=20),
    credits.MOTIFS,
)
autonomous_systems = downloaded(
    "as",
    "AS",
    "Links between autonomous systems, on the first 100 days.",
    [
        Download(
            "as-733.tar.gz",
            (SNAP + "as-733.tar.gz",),
            "8b8ec60b8ecfd5274726c93f8f3a5f8871b8d47cf628dc233bee27eb3de34e28",
            mib=39,
        )
    ],
    daily_files(100),
    Cut(history=20),
    credits.AS,
)
dblp = _aminer("dblp", "dblp.v10.zip", 1800, range(2000, 2018))
acm = _aminer("acm", "acm.v9.zip", 687, range(2000, 2016))
email_eu = downloaded(
    "email-eu",
    "Email-Eu",
    "E-mail in a European research institution.",
    [
        Download(
            "email-Eu-core-temporal.txt.gz",
            (SNAP + "email-Eu-core-temporal.txt.gz", SNAP_COPY + "data/email-Eu-core-temporal.txt.gz"),
            "1835c94dc6685dcf2a614a1b6a0275b323dd4002f7aa111fbe9f76db8864391f",
        )
    ],
    PLAIN,
    Cut("14d", drop_empty=True),
    credits.MOTIFS,
)
bitcoin_otc = downloaded(
    "bitcoin-otc",
    "Bitcoin-OTC",
    "Ratings between Bitcoin traders; a negative one is an event to find.",
    [
        Download(
            "soc-sign-bitcoinotc.csv.gz",
            (SNAP + "soc-sign-bitcoinotc.csv.gz", TADDY + "data/raw/soc-sign-bitcoinotc.csv"),
            "76bd9d8f1d3ff9a1813d9fc8e6902a0ee4d0a2f8c1003842dbc9ec79149ab60c",
        )
    ],
    edge_list("source,target,label,time"),
    Cut("60d"),
    credits.BITCOIN,
)
enron = downloaded(
    "enron",
    "Enron",
    "E-mail between Enron employees.",
    [
        Download(
            "ia-enron-employees.edges.gz",
            (NETWORK_REPOSITORY + "ia-enron-employees.zip", OTHER_COPY + "ia-enron-employees/ia-enron-employees.txt"),
            "550a509fdbbfa31dba52a7de85bc42ade8937bb1134c83bf5a3d8391061aeb34",
        )
    ],
    WEIGHT_THEN_TIME,
    Cut("month"),
    credits.NETWORK_REPOSITORY,
)
dblp_htne = downloaded(
    "dblp-htne",
    "DBLP-HTNE",
    "Co-authorships in 10 research areas; not the paper's Dblp.",
    [
        Download(
            "dblp.zip",
            (GITHUB + "MGitHubL/MNCI/331ea3b7806cead43df0926d3cff5c9385fcb14f/data/dblp/dblp.zip",),
            "eb0ede260a70fdfd00bd7da6cc2308fbe0af53fcb07152b8dfc1725ca55ed9e4",
        )
    ],
    zipped("dblp.txt", "node2label.txt"),
    Cut("each", history=5),
    credits.HTNE,
)
primary_school = downloaded(
    "primary-school",
    "Primary school",
    "Face-to-face contacts in 10 classes and among teachers.",
    [
        Download(
            "primaryschool.csv.gz",
            (SOCIOPATTERNS + "primaryschool.csv.gz", SOCIOPATTERNS_COPY + "assets/data/primaryschool.csv.gz"),
            "87aea59c5afa2b83cf330d47f237a52f4d80cb3c28547dfc4056d164e71e23e3",
        ),
        Download(
            "primaryschool_metadata.txt",
            (
                SOCIOPATTERNS + "primaryschool_metadata.txt",
                SOCIOPATTERNS_COPY + "assets/data/primaryschool_metadata.txt",
            ),
            "92844d1206ba38825d6ca801563cfc5c0f1c993f3efd012012c21aceaeff4329",
        ),
    ],
    TIME_FIRST,
    Cut("1h", drop_empty=True, history=5),
    credits.both(credits.SCHOOL_CLOSURE, credits.PRIMARY_SCHOOL),
    "CC BY-NC-SA 3.0",
)
high_school = downloaded(
    "high-school",
    "High school",
    "Face-to-face contacts in 9 classes.",
    [
        Download(
            "HighSchool2013_proximity_net.csv.gz",
            (
                SOCIOPATTERNS + "HighSchool2013_proximity_net.csv.gz",
                SOCIOPATTERNS_COPY + "assets/data/HighSchool2013_proximity_net.csv.gz",
            ),
            "308989ec8db95ed01533e75de1bc11038d8519758b2002b9707fc6b70859b921",
        ),
        Download(
            "HighSchool2013_metadata.txt",
            (
                SOCIOPATTERNS + "HighSchool2013_metadata.txt",
                SOCIOPATTERNS_COPY + "assets/data/HighSchool2013_metadata.txt",
            ),
            "b960986186214d2dede8496a6d5c270805d150b88a0b76419815f1b5ccca4dd8",
        ),
    ],
    TIME_FIRST,
    Cut("2h", drop_empty=True, history=5),
    credits.HIGH_SCHOOL,
    "CC BY-NC-SA 3.0",
)
workplace = downloaded(
    "workplace",
    "Workplace",
    "Face-to-face contacts in 12 departments of an office.",
    [
        Download(
            "workplace_InVS15_tij.dat.gz",
            (
                SOCIOPATTERNS + "workplace_InVS15_tij.dat.gz",
                SOCIOPATTERNS_COPY + "assets/data/workplace_InVS15_tij.dat.gz",
            ),
            "3af85e26029092f525986cb6570fae2627112a97f22c1bd1e9c5c33646f8ae44",
        ),
        Download(
            "workplace_InVS15_metadata.txt",
            (
                SOCIOPATTERNS + "workplace_InVS15_metadata.txt",
                SOCIOPATTERNS_COPY + "assets/data/workplace_InVS15_metadata.txt",
            ),
            "e78d9f582975d28f1d151dbb77d7f4479de143d29c372c95c83941d41d0d8b45",
        ),
    ],
    TIME_FIRST,
    Cut("6h", drop_empty=True, history=5),
    credits.WORKPLACE,
    "CC0",
)
