# Puts the library beside this file. It is, in this order: the one that TERCET_LIBRARY names; one
# built from the checkout around this package; or one built from the repository that the package
# was added from, since Pkg checks out only the package's own folder.

using Libdl: Libdl
using LibGit2: LibGit2, GitCommit, GitHash, GitObject, GitRepo
using TOML: TOML

include("../src/abi/location.jl")

const CHECKOUT = normpath(@__DIR__, "..", "..", "..")

function is_checkout(folder::String)::Bool
    manifest = joinpath(folder, "Cargo.toml")
    return isfile(manifest) && isfile(joinpath(folder, "include", "tercet.h"))
end

function compile(source::String)::String
    cargo = Sys.which(get(ENV, "CARGO", "cargo"))
    cargo === nothing && error("Tercet needs Rust's cargo on the PATH, or $OVERRIDE set")
    target = joinpath(source, get(ENV, "CARGO_TARGET_DIR", "target"))
    run(Cmd(`$cargo build --release --locked --target-dir $target`; dir = source))
    return joinpath(target, "release", LIBRARY_FILE)
end

function find_object(repository::GitRepo, name::String)::Union{GitObject,Nothing}
    try
        return GitObject(repository, name)
    catch failure
        failure isa LibGit2.GitError && failure.code == LibGit2.Error.ENOTFOUND || rethrow()
        return nothing
    end
end

"The newest commit of the revision that has this very package: a branch may have moved on."
function matching_commit(repository::GitRepo, entry::Dict{String,Any})::String
    revision, folder = entry["repo-rev"], entry["repo-subdir"]
    tip = @something(
        find_object(repository, "origin/$revision"),
        find_object(repository, revision),
        error("$(entry["repo-url"]) no longer has the revision $revision"),
    )
    walker = LibGit2.GitRevWalker(repository)
    LibGit2.push!(walker, GitHash(LibGit2.peel(GitCommit, tip)))
    for commit in walker
        tree = find_object(repository, "$commit:$folder")
        tree !== nothing && string(GitHash(tree)) == entry["git-tree-sha1"] && return string(commit)
    end
    error("no commit of $revision has this version of Tercet; run Pkg.update(\"Tercet\")")
end

function clone(folder::String)::String
    manifest = TOML.parsefile(joinpath(dirname(Base.active_project()), "Manifest.toml"))
    entry = only(manifest["deps"]["Tercet"])
    # A relative path is of no use here: Pkg builds in a copy of the project, somewhere else.
    url = get(entry, "repo-url", "")
    isabspath(url) || ':' in url || error("add Tercet by URL or absolute path, or set $OVERRIDE")
    LibGit2.with(LibGit2.clone(url, folder)) do repository
        LibGit2.checkout!(repository, matching_commit(repository, entry))
    end
    return folder
end

function find_library()::String
    haskey(ENV, OVERRIDE) && return realpath(ENV[OVERRIDE])
    return compile(is_checkout(CHECKOUT) ? CHECKOUT : clone(mktempdir()))
end

# Renaming leaves the old file whole for sessions that have it loaded.
mv(cp(find_library(), built_library() * ".new"; force = true), built_library(); force = true)
