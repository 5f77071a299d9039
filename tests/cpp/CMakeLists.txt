find_package(doctest CONFIG REQUIRED)
file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(fsee_tests ${test_sources})
target_link_libraries(fsee_tests PRIVATE fsee doctest::doctest)
# Optimising the assertions would take longer than running them.
target_compile_options(fsee_tests PRIVATE -O0)
add_test(NAME core COMMAND fsee_tests)
