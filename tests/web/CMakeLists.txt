if(HUBBLE_HAS_WEB)
  hubble_test(web LIBRARIES hubble_web)
endif()
