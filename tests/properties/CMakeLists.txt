infercheck_unit_test(properties infercheck_suite infercheck_ops)

# Our own operators must give no finding at all.
file(GLOB protos CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/ops/*/*_proto.h")
infercheck_add_laws(laws PROTOS ${protos} LIBRARIES infercheck_ops FAIL_ON note)
