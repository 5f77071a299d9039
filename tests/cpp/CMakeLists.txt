find_package(doctest CONFIG REQUIRED)
file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(fsee_tests ${test_sources})
target_link_libraries(fsee_tests PRIVATE fsee doctest::doctest)
# Optimising the assertions would take longer than running them.
target_compile_options(fsee_tests PRIVATE -O0)
# scripts/test-cpp compiles the files in batches, so their own names must differ.
set_target_properties(fsee_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME core COMMAND fsee_tests)
