# Each public header is compiled with only its own includes in sight. One unit serves a chain of
# headers of which each includes the one before, since that shows none of them anything that it does
# not include itself.

set(root ${PROJECT_SOURCE_DIR}/include/ockham)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
if(NOT TARGET ockham::mpi)
    list(FILTER headers EXCLUDE REGEX "^mpi")
endif()

function(write_header_unit name)
    list(TRANSFORM ARGN PREPEND ${root}/)
    ockham_write_unit(${CMAKE_CURRENT_BINARY_DIR}/headers/${name}.cpp ${ARGN})
    target_sources(ockham_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers/${name}.cpp)
endfunction()

file(CONFIGURE OUTPUT headers/main.cpp CONTENT "int main() {}\n")

# Without the compiled library, every definition is in each of two units of one program.
set(public ${headers})
list(FILTER public EXCLUDE REGEX "(^|/)detail/")
list(TRANSFORM public PREPEND ${root}/)
ockham_write_unit(${CMAKE_CURRENT_BINARY_DIR}/headers/all.cpp ${public})
add_library(ockham_all_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers/all.cpp)
ockham_add_flags(ockham_all_headers -O0)
target_link_libraries(ockham_all_headers PRIVATE ockham::ockham nlohmann_json::nlohmann_json
                                                 $<TARGET_NAME_IF_EXISTS:ockham::mpi>)
set(copy ${CMAKE_CURRENT_BINARY_DIR}/headers/all_again${CMAKE_CXX_OUTPUT_EXTENSION})
add_custom_command(OUTPUT ${copy} DEPENDS $<TARGET_OBJECTS:ockham_all_headers>
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:ockham_all_headers> ${copy})
add_executable(ockham_headers_twice ${CMAKE_CURRENT_BINARY_DIR}/headers/main.cpp ${copy})
target_link_libraries(ockham_headers_twice PRIVATE ockham_all_headers)

if(NOT OCKHAM_TEST_HEADERS)
    return()
endif()
add_executable(ockham_headers ${CMAKE_CURRENT_BINARY_DIR}/headers/main.cpp)
ockham_configure_quick(ockham_headers)
target_link_libraries(ockham_headers PRIVATE nlohmann_json::nlohmann_json
                                             $<TARGET_NAME_IF_EXISTS:ockham::mpi>)
add_test(NAME headers COMMAND ockham_headers)

foreach(header IN LISTS headers)
    file(READ ${root}/${header} text)
    string(REGEX REPLACE "#ifndef OCKHAM_COMPILED.*" "" text "${text}")
    string(REGEX MATCHALL "#include <ockham/[^>]+>" includes_${header} "${text}")
    list(TRANSFORM includes_${header} REPLACE "#include <ockham/([^>]+)>" "\\1")
endforeach()

# reach_HEADER is all that the header includes, directly or not.
set(unchecked "")
list(FILTER headers EXCLUDE REGEX "(^|/)detail/|^io/(c|csv|json)/")
foreach(header IN LISTS headers)
    set(reach_${header} "")
    set(queue ${includes_${header}})
    while(queue)
        list(POP_FRONT queue next)
        list(APPEND reach_${header} ${next})
        list(APPEND queue ${includes_${next}})
        list(REMOVE_ITEM queue ${reach_${header}})
    endwhile()
    list(LENGTH reach_${header} size)
    list(APPEND unchecked ${size}:${header})
endforeach()
list(SORT unchecked COMPARE NATURAL ORDER DESCENDING)
list(TRANSFORM unchecked REPLACE ".*:" "")

# A chain runs down from the largest header left, each time to the largest left that it reaches.
while(unchecked)
    list(POP_FRONT unchecked top)
    set(chain ${top})
    set(last ${top})
    foreach(header IN LISTS unchecked)
        if(header IN_LIST reach_${last})
            list(PREPEND chain ${header})
            set(last ${header})
        endif()
    endforeach()
    list(REMOVE_ITEM unchecked ${chain})
    write_header_unit(${top} ${chain})
endwhile()
