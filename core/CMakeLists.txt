infercheck_layer(core USES fmt::fmt)
