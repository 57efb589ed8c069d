infercheck_layer(campaign UNITY USES infercheck_runner)
