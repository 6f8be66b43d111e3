"""BibTeX for the papers behind the methods."""

from bench.core.bibtex import entry

DEEPWALK = entry(
    "Perozzi, Bryan and Al-Rfou, Rami and Skiena, Steven",
    2014,
    "DeepWalk: Online Learning of Social Representations",
    "KDD",
)
NODE2VEC = entry("Grover, Aditya and Leskovec, Jure", 2016, "node2vec: Scalable Feature Learning for Networks", "KDD")
LSTM_NODE2VEC = entry(
    "Khoshraftar, Shima and Mahdavi, Sedigheh and An, Aijun and Hu, Yonggang and Liu, Junfeng",
    2019,
    "Dynamic Graph Embedding via LSTM History Tracking",
    "DSAA",
)
DYNGRAPH2VEC = entry(
    "Goyal, Palash and Chhetri, Sujit Rokka and Canedo, Arquimedes",
    2020,
    "dyngraph2vec: Capturing Network Dynamics using Dynamic Graph Representation Learning",
    journal="Knowledge-Based Systems",
)
DYNGEM = entry(
    "Goyal, Palash and Kamra, Nitin and He, Xinran and Liu, Yan",
    2018,
    "DynGEM: Deep Embedding Method for Dynamic Graphs",
    journal="arXiv:1805.11273",
)
DYNNODE2VEC = entry(
    "Mahdavi, Sedigheh and Khoshraftar, Shima and An, Aijun",
    2018,
    "dynnode2vec: Scalable Dynamic Network Embedding",
    "IEEE Big Data",
)
TNODEEMBED = entry(
    "Singer, Uriel and Guy, Ido and Radinsky, Kira", 2019, "Node Embedding over Temporal Graphs", "IJCAI"
)
CTDNE = entry(
    "Nguyen, Giang Hoang and Lee, John Boaz and Rossi, Ryan A. and Ahmed, Nesreen K. and Koh, Eunyee and Kim, Sungchul",
    2018,
    "Continuous-Time Dynamic Network Embeddings",
    "WWW Companion",
)
UASE = entry(
    "Gallagher, Ian and Jones, Andrew and Rubin-Delanchy, Patrick",
    2021,
    "Spectral Embedding for Dynamic Networks with Stability Guarantees",
    "NeurIPS",
)
DYSAT = entry(
    "Sankar, Aravind and Wu, Yanhong and Gou, Liang and Zhang, Wei and Yang, Hao",
    2020,
    "DySAT: Deep Neural Representation Learning on Dynamic Graphs via Self-Attention Networks",
    "WSDM",
)
FASTRP = entry(
    "Chen, Haochen and Sultan, Syed Fahad and Tian, Yingtao and Chen, Muhao and Skiena, Steven",
    2019,
    "Fast and Accurate Network Embeddings via Very Sparse Random Projection",
    "CIKM",
)
EDGEBANK = entry(
    "Poursafaei, Farimah and Huang, Shenyang and Pelrine, Kellin and Rabbany, Reihaneh",
    2022,
    "Towards Better Evaluation for Dynamic Link Prediction",
    "NeurIPS Datasets and Benchmarks",
)
ADAMIC_ADAR = entry(
    "Adamic, Lada A. and Adar, Eytan", 2003, "Friends and Neighbors on the Web", journal="Social Networks"
)
TGN = entry(
    "Rossi, Emanuele and Chamberlain, Ben and Frasca, Fabrizio and Eynard, Davide and Monti, Federico"
    " and Bronstein, Michael",
    2020,
    "Temporal Graph Networks for Deep Learning on Dynamic Graphs",
    "ICML Workshop on Graph Representation Learning",
)
GRAPHMIXER = entry(
    "Cong, Weilin and Zhang, Si and Kang, Jian and Yuan, Baichuan and Wu, Hao and Zhou, Xin and Tong, Hanghang"
    " and Mahdavi, Mehrdad",
    2023,
    "Do We Really Need Complicated Model Architectures for Temporal Networks?",
    "ICLR",
)
DYGFORMER = entry(
    "Yu, Le and Sun, Leilei and Du, Bowen and Lv, Weifeng",
    2023,
    "Towards Better Dynamic Graph Learning: New Architecture and Unified Library",
    "NeurIPS",
)
TPNET = entry(
    "Lu, Xiaodong and Sun, Leilei and Zhu, Tongyu and Lv, Weifeng",
    2024,
    "Improving Temporal Link Prediction via Temporal Walk Matrix Projection",
    "NeurIPS",
)
ROLAND = entry(
    "You, Jiaxuan and Du, Tianyu and Leskovec, Jure", 2022, "ROLAND: Graph Learning Framework for Dynamic Graphs", "KDD"
)
EVOLVEGCN = entry(
    "Pareja, Aldo and Domeniconi, Giacomo and Chen, Jie and Ma, Tengfei and Suzumura, Toyotaro and Kanezashi, Hiroki"
    " and Kaler, Tim and Schardl, Tao B. and Leiserson, Charles E.",
    2020,
    "EvolveGCN: Evolving Graph Convolutional Networks for Dynamic Graphs",
    "AAAI",
)
