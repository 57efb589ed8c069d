foreach(folder IN ITEMS system protocol tables snippets worker timer tree cache compile config workspace runner git
    compare gate campaign report cli)
  add_subdirectory(${folder})
endforeach()
