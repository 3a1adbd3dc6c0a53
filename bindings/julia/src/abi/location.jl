# Where the library is. deps/build.jl shares this file.

"The environment variable that names a library which is already built."
const OVERRIDE = "TERCET_LIBRARY"
const LIBRARY_FILE = Sys.iswindows() ? "tercet.dll" : "libtercet.$(Libdl.dlext)"

built_library()::String = normpath(@__DIR__, "..", "..", "deps", LIBRARY_FILE)
