infercheck_layer(git USES infercheck_cache)
