find_program(XVFB_RUN xvfb-run)
if(HUBBLE_HAS_GL AND XVFB_RUN)
  hubble_test(window LIBRARIES hubble_window
              LAUNCHER ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 640x480x24 -noreset")
endif()
