foreach(folder IN ITEMS system protocol tables snippets worker timer tester tree cache compile config workspace runner git
    compare gate campaign report cli)
  add_subdirectory(${folder})
endforeach()
