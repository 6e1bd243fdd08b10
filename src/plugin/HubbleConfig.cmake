include(${CMAKE_CURRENT_LIST_DIR}/HubbleTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/HubblePlugin.cmake)
