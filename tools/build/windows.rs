//! What the executable needs on Windows.

const MANIFEST: &str = "tools/build/windows.manifest";

pub fn link() {
    // Or a game would not start without VCRUNTIME140.dll, which is no part of Windows.
    static_vcruntime::metabuild();
    println!("cargo:rerun-if-changed={MANIFEST}");
    embed_manifest::embed_manifest_file(MANIFEST).expect("the manifest is in the package");
}
