infercheck_layer(core UNITY USES fmt::fmt)
