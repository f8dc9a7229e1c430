find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ockham_cli ${sources})
ockham_configure(ockham_cli "-O2;-DNDEBUG")
target_compile_definitions(ockham_cli PRIVATE OCKHAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(ockham_cli PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
if(WIN32)
    # The system converts and composes text, so no library has to be built for it.
    target_link_libraries(ockham_cli PRIVATE fmt::fmt-header-only normaliz)
else()
    find_package(Iconv REQUIRED)
    find_package(utf8proc MODULE REQUIRED)
    target_link_libraries(ockham_cli PRIVATE fmt::fmt-header-only Iconv::Iconv utf8proc::utf8proc)
endif()
set_target_properties(ockham_cli PROPERTIES OUTPUT_NAME ockham
                                            RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The commands share most of their templates, and each translation unit instantiates them again.
set(OCKHAM_PROGRAM_UNITS 2 CACHE STRING "How many translation units the program's files make up")
list(LENGTH sources count)
math(EXPR batch "(${count} + ${OCKHAM_PROGRAM_UNITS} - 1) / ${OCKHAM_PROGRAM_UNITS}")
set_target_properties(ockham_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch})

# Optional, so that the headers can be installed without building anything.
if(OCKHAM_INSTALL)
    install(TARGETS ockham_cli OPTIONAL)
endif()
