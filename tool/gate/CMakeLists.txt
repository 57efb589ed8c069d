infercheck_layer(gate UNITY USES infercheck_git infercheck_runner)
