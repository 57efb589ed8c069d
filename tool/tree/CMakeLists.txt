infercheck_layer(tree USES infercheck_system)
