infercheck_layer(tree UNITY USES infercheck_system)
