infercheck_layer(report USES infercheck_core)
