infercheck_layer(cache USES infercheck_system)
