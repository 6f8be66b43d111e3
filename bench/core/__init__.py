"""The contracts: graphs, plugins, parameters, protocols, feeds, evaluations and errors."""
