"""The catalogue of datasets: its entries, downloads and credits."""
