infercheck_layer(snippets USES infercheck_core)
