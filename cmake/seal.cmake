# A script: links ARCHIVE into one OBJECT in which every symbol is local but those of EXPORTS.
function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

run(${LD} -r --force-group-allocation --whole-archive ${ARCHIVE} -o ${OBJECT})
# objcopy makes a GNU unique symbol local only once it is weak.
run(${NM} --portability --extern-only --defined-only ${OBJECT})
string(REGEX MATCHALL "[^\n ]+ u " unique "${output}")
list(TRANSFORM unique REPLACE "(.+) u " "--weaken-symbol=\\1")
run(${OBJCOPY} ${unique} ${OBJECT})
run(${OBJCOPY} --wildcard --keep-global-symbols=${EXPORTS} ${OBJECT})
