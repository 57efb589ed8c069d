# An install step for the tarball. It copies the shared libraries that `programs` need, and from Debian's packages
# their licences. They stay separate files, which users can replace, as the LGPL asks.
cmake_policy(VERSION 4.4)

set(licences "${CMAKE_INSTALL_PREFIX}/share/doc/infercheck/third-party")

function(ask_dpkg result)
  execute_process(COMMAND dpkg-query ${ARGN} OUTPUT_VARIABLE ${result} COMMAND_ERROR_IS_FATAL ANY)
  return(PROPAGATE ${result})
endfunction()

# The C library is the system's. The C++ runtime is the system's or the compiler's: see tool/launcher.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")

set(packages ${compiled_in})
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" file)
  file(INSTALL DESTINATION "${CMAKE_INSTALL_PREFIX}/${carried_dir}" TYPE FILE RENAME "${name}" FILES "${file}")
  ask_dpkg(owner --search "*/${name}")
  string(REGEX MATCH "^[^:]+" package "${owner}")
  list(APPEND packages ${package})
endforeach()

foreach(package IN LISTS packages)
  file(INSTALL "/usr/share/doc/${package}/copyright" DESTINATION "${licences}/${package}")
endforeach()
file(INSTALL /usr/share/common-licenses DESTINATION "${licences}")
ask_dpkg(sources --show [[--showformat=${Package}: apt-get source ${source:Package}=${source:Version}\n]] ${packages})
file(WRITE "$ENV{DESTDIR}${licences}/SOURCES" "These are Debian's builds, unchanged. To get their sources:\n\n${sources}")
