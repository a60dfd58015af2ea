# Fetches Testkit from the git repository at testkit_url.
include(FetchContent)
FetchContent_Declare(Testkit GIT_REPOSITORY "${testkit_url}" GIT_TAG main OVERRIDE_FIND_PACKAGE)
find_package(Testkit REQUIRED)
