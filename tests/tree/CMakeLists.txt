infercheck_unit_test(tree infercheck_compile ${CMAKE_DL_LIBS})
