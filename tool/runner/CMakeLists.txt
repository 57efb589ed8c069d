infercheck_layer(runner UNITY USES infercheck_workspace)
