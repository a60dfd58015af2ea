# Keeps text as text in the CMake code that Testkit writes.

# Escapes `text` for use between double quotes.
function(_testkit_escape text result)
  string(REGEX REPLACE "([\\\"$])" "\\\\\\1" escaped "${text}")
  set(${result} "${escaped}" PARENT_SCOPE)
endfunction()
