infercheck_unit_test(tree infercheck_tree infercheck_system ${CMAKE_DL_LIBS})
