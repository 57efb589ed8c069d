infercheck_layer(compare UNITY USES infercheck_runner)
