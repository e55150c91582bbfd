# The target `scene-reference` rewrites docs/scene.schema.json and the manual's tables of keys from
# host/scene/keys.c. They are checked in, so that they can be read and used without a build, and the
# test `scene_reference` fails while they are stale.

add_executable(dump_scene_keys scripts/dump_scene_keys.c)
target_include_directories(dump_scene_keys PRIVATE host)
target_link_libraries(dump_scene_keys PRIVATE baize_internal needs::jansson m)

set(scene_reference ${PROJECT_SOURCE_DIR}/scripts/scene_reference.py $<TARGET_FILE:dump_scene_keys>)
add_custom_target(scene-reference COMMAND python3 ${scene_reference} DEPENDS dump_scene_keys)
if(BAIZE_TESTS)
  add_test(NAME scene_reference COMMAND python3 ${scene_reference} --check)
else()
  set_target_properties(dump_scene_keys PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
