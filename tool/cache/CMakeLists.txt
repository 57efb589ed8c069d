infercheck_layer(cache UNITY USES infercheck_system)
