# Makes each tests/e2e/test_TOPIC.py the ctest test e2e_TOPIC, and likewise each of tests/python.

find_program(HUBBLE_PYTHON python3 DOC "The Python that has the packages of tests/requirements.txt")

file(GLOB topics CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/e2e/test_*.py
                                   ${PROJECT_SOURCE_DIR}/tests/python/test_*.py)
foreach(file IN LISTS topics)
  string(REGEX REPLACE "^.*/([^/]+)/test_([^/]+)\\.py$" "\\1_\\2" name ${file})
  add_test(NAME ${name} COMMAND ${HUBBLE_PYTHON} -B -m pytest -q -ra -p no:cacheprovider ${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # pytest ends with 5 when it skips a whole file.
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 5
                       ENVIRONMENT "HUBBLE_BUILD_DIR=${PROJECT_BINARY_DIR};${HUBBLE_MPI_TEST_ENVIRONMENT}")
endforeach()
