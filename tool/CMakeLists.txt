foreach(folder IN ITEMS system protocol tables snippets worker timer tree cache compile config workspace runner git
    gate campaign compare report cli)
  add_subdirectory(${folder})
endforeach()
