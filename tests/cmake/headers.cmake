# Each header is compiled alone, and linked with a unit that includes them all again.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(FILTER headers EXCLUDE REGEX "/mpi\\.hpp$")

set(units ${CMAKE_CURRENT_BINARY_DIR}/units/all_headers.cpp)
ockham_write_unit(${units} ${headers})
foreach(header IN LISTS headers)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/include/ockham ${header})
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/headers/${name}.cpp)
    ockham_write_unit(${unit} ${header})
    list(APPEND units ${unit})
endforeach()

file(CONFIGURE OUTPUT headers/main.cpp CONTENT "int main() {}\n")
add_executable(ockham_headers ${units} ${CMAKE_CURRENT_BINARY_DIR}/headers/main.cpp)
ockham_configure_quick(ockham_headers)
target_link_libraries(ockham_headers PRIVATE nlohmann_json::nlohmann_json)
add_test(NAME headers COMMAND ockham_headers)
