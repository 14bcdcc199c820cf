from exactinduct.prover.search import Search as Search
