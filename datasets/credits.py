"""BibTeX for the people who collected and labelled the catalogue's data."""

from bench.core.bibtex import entry


def both(first: str, second: str) -> str:
    return f"{first}\n\n{second}"


NETWORK_REPOSITORY = entry(
    "Rossi, Ryan A. and Ahmed, Nesreen K.",
    2015,
    "The Network Data Repository with Interactive Graph Analytics and Visualization",
    "AAAI",
)
RADOSLAW = entry(
    "Michalski, Rados{\\l}aw and Palus, Sebastian and Kazienko, Przemys{\\l}aw",
    2011,
    "Matching Organizational Structure and Social Network Extracted from Email Communication",
    "Business Information Systems",
)
CONTACT = entry(
    "Chaintreau, Augustin and Hui, Pan and Crowcroft, Jon and Diot, Christophe and Gass, Richard and Scott, James",
    2007,
    "Impact of Human Mobility on Opportunistic Forwarding Algorithms",
    journal="IEEE Transactions on Mobile Computing",
)
MOTIFS = entry(
    "Paranjape, Ashwin and Benson, Austin R. and Leskovec, Jure", 2017, "Motifs in Temporal Networks", "WSDM"
)
AS = entry(
    "Leskovec, Jure and Kleinberg, Jon and Faloutsos, Christos",
    2005,
    "Graphs over Time: Densification Laws, Shrinking Diameters and Possible Explanations",
    "KDD",
)
AMINER = entry(
    "Tang, Jie and Zhang, Jing and Yao, Limin and Li, Juanzi and Zhang, Li and Su, Zhong",
    2008,
    "ArnetMiner: Extraction and Mining of Academic Social Networks",
    "KDD",
)
BITCOIN = entry(
    "Kumar, Srijan and Spezzano, Francesca and Subrahmanian, V. S. and Faloutsos, Christos",
    2016,
    "Edge Weight Prediction in Weighted Signed Networks",
    "ICDM",
)
HTNE = entry(
    "Zuo, Yuan and Liu, Guannan and Lin, Hao and Guo, Jia and Hu, Xiaoqian and Wu, Junjie",
    2018,
    "Embedding Temporal Network via Neighborhood Formation",
    "KDD",
)
PRIMARY_SCHOOL = entry(
    "Stehl{\\'e}, Juliette and Voirin, Nicolas and Barrat, Alain and others",
    2011,
    "High-Resolution Measurements of Face-to-Face Contact Patterns in a Primary School",
    journal="PLoS ONE",
)
SCHOOL_CLOSURE = entry(
    "Gemmetto, Valerio and Barrat, Alain and Cattuto, Ciro",
    2014,
    "Mitigation of Infectious Disease at School: Targeted Class Closure vs School Closure",
    journal="BMC Infectious Diseases",
)
HIGH_SCHOOL = entry(
    "Mastrandrea, Rossana and Fournet, Julie and Barrat, Alain",
    2015,
    "Contact Patterns in a High School: A Comparison between Data Collected "
    "Using Wearable Sensors, Contact Diaries and Friendship Surveys",
    journal="PLoS ONE",
)
WORKPLACE = entry(
    "G{\\'e}nois, Mathieu and Barrat, Alain",
    2018,
    "Can Co-location Be Used as a Proxy for Face-to-Face Contacts?",
    journal="EPJ Data Science",
)
COLLEGEMSG = entry(
    "Panzarasa, Pietro and Opsahl, Tore and Carley, Kathleen M.",
    2009,
    "Patterns and Dynamics of Users' Behavior and Interaction: Network Analysis of an Online Community",
    journal="Journal of the American Society for Information Science and Technology",
)
EVENT_STREAMS = entry(
    "Poursafaei, Farimah and Huang, Shenyang and Pelrine, Kellin and Rabbany, Reihaneh",
    2022,
    "Towards Better Evaluation for Dynamic Link Prediction",
    "NeurIPS Datasets and Benchmarks",
)
JODIE = entry(
    "Kumar, Srijan and Zhang, Xikun and Leskovec, Jure",
    2019,
    "Predicting Dynamic Embedding Trajectory in Temporal Interaction Networks",
    "KDD",
)
LAD = entry(
    "Huang, Shenyang and Hitti, Yasmeen and Rabusseau, Guillaume and Rabbany, Reihaneh",
    2020,
    "Laplacian Change Point Detection for Dynamic Graphs",
    "KDD",
)
