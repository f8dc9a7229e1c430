# ockham::compiled: the heavy definitions of the headers, compiled once for float and double. A
# project that embeds Ockham builds it only if it links it.

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.cpp)
find_package(nlohmann_json QUIET)
if(NOT TARGET nlohmann_json::nlohmann_json)
    list(FILTER sources EXCLUDE REGEX "_json\\.cpp$")
endif()

add_library(ockham_compiled STATIC ${sources})
add_library(ockham::compiled ALIAS ockham_compiled)
target_compile_definitions(ockham_compiled PUBLIC OCKHAM_COMPILED)
target_link_libraries(
    ockham_compiled
    PUBLIC ockham
    PRIVATE $<BUILD_LOCAL_INTERFACE:$<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>>)
set_target_properties(ockham_compiled PROPERTIES OUTPUT_NAME ockham EXPORT_NAME compiled
                                                 POSITION_INDEPENDENT_CODE ON)
# Neighbouring files parse the same headers and instantiate the same templates.
set_target_properties(ockham_compiled PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5
                                                 UNITY_BUILD_CODE_AFTER_INCLUDE "#undef INSTANTIATE")
if(NOT PROJECT_IS_TOP_LEVEL OR NOT OCKHAM_BUILD_COMPILED)
    set_target_properties(ockham_compiled PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Without a build type, CMake would not optimise at all. The other flag lets calls be inlined in
# position-independent code.
set(OCKHAM_LIBRARY_FLAGS -O2 -DNDEBUG CACHE STRING "For ockham::compiled, without a build type")
set(takes_gcc_flags "$<CXX_COMPILER_FRONTEND_VARIANT:GNU>")
target_compile_options(
    ockham_compiled
    PRIVATE "$<$<AND:${takes_gcc_flags},$<CONFIG:>>:${OCKHAM_LIBRARY_FLAGS}>"
            $<$<AND:${takes_gcc_flags},$<PLATFORM_ID:Linux>>:-fno-semantic-interposition>)
