"""The structure of a network: moral graph, relevance, orderings and clique trees."""
