# baize-view, which `baize view` and `baize render` run.

set(missing)
foreach(module glfw3>=3.3 egl cglm stb libpng>=1.6)
  string(REGEX MATCH "^[a-z0-9]+" name ${module})
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  if(NOT ${name}_FOUND)
    list(APPEND missing ${name})
  endif()
endforeach()
find_program(BAIZE_GLAD glad DOC "The generator of glad 2")
find_file(BAIZE_FONT DejaVuSans.ttf
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF truetype
  DOC "The TrueType font that is built into the viewer")
if(NOT BAIZE_GLAD)
  list(APPEND missing glad)
endif()
if(NOT BAIZE_FONT)
  list(APPEND missing DejaVuSans.ttf)
endif()
if(missing)
  list(JOIN missing ", " missing)
  if(NOT BAIZE_VIEWER STREQUAL "AUTO")
    message(FATAL_ERROR "The viewer needs ${missing}; see docs/viewer.md")
  endif()
  message(STATUS "Leaving out the viewer, which needs ${missing}")
  return()
endif()

set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${BAIZE_GLAD} --quiet --reproducible --api gl:core=3.3 --out-path ${glad}
    --extensions GL_ARB_buffer_storage,GL_EXT_texture_filter_anisotropic c
  COMMENT "Generating the OpenGL loader")
add_library(baize_glad STATIC ${glad}/src/gl.c)
target_include_directories(baize_glad SYSTEM PUBLIC ${glad}/include)
target_compile_options(baize_glad PRIVATE -w)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(baize_view ${sources})
target_include_directories(baize_view PRIVATE .)
target_compile_definitions(baize_view PRIVATE GLFW_INCLUDE_NONE EGL_NO_X11)
target_link_libraries(baize_view PRIVATE baize_cli_common baize_glad PkgConfig::glfw3 PkgConfig::egl
  PkgConfig::cglm PkgConfig::stb PkgConfig::libpng Threads::Threads m)
set_target_properties(baize_view PROPERTIES
  OUTPUT_NAME baize-view RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(baize_view baize_command)

if(BAIZE_INSTALL)
  install(TARGETS baize_view COMPONENT viewer)
endif()

# The tests' OpenCL layer follows the viewer's OpenGL calls through glad's function pointers.
set_target_properties(baize_glad PROPERTIES C_VISIBILITY_PRESET default)
set_target_properties(baize_view PROPERTIES ENABLE_EXPORTS ON)

function(embed_asset file name)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed_asset.cmake)
  set(out ${CMAKE_CURRENT_BINARY_DIR}/assets/${name}.c)
  add_custom_command(OUTPUT ${out}
    COMMAND ${CMAKE_COMMAND} -DIN=${file} -DNAME=asset_${name} -DOUT=${out} -P ${script}
    DEPENDS ${file} ${script}
    COMMENT "Embedding ${name}")
  target_sources(baize_view PRIVATE ${out})
endfunction()

embed_asset(${BAIZE_FONT} font)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
foreach(shader ${shaders})
  get_filename_component(name ${shader} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  embed_asset(${shader} ${name})
endforeach()
