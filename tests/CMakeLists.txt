find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(assay_tests ${test_sources})
add_dependencies(assay_tests assay)
target_compile_options(assay_tests PRIVATE -O0)
target_compile_definitions(assay_tests PRIVATE
    ASSAY_BINARY_FOLDER="$<TARGET_FILE_DIR:assay>" ASSAY_PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(assay_tests PRIVATE GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json rapidcheck)

# Every test that compiles something runs once with each compiler.
gtest_discover_tests(assay_tests TEST_PREFIX "gcc." DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT CC=gcc TIMEOUT 300)
gtest_discover_tests(assay_tests TEST_PREFIX "clang-19." DISCOVERY_MODE PRE_TEST
    TEST_FILTER "-Mts.*:Suite.*:Sharing.*:Checked.*:Oracle.*:Tablix.*" PROPERTIES ENVIRONMENT CC=clang-19 TIMEOUT 300)
