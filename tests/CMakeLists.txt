pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Every tests/unit/NAME.c is one cmocka program, which may use the library's own headers.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE . ../host ..)
  target_link_libraries(${name} PRIVATE baize PkgConfig::CMOCKA m)
  target_compile_definitions(${name} PRIVATE BAIZE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${name})
endforeach()
