//! The Python and TypeScript SDKs as their users get them: built, packed, and installed elsewhere.

use std::path::{Path, PathBuf};

use herdr_tests::{Output, Session};
use tokio::process::Command;

#[derive(Clone, Copy)]
pub enum Language {
    Python,
    TypeScript,
}

/// A package installed in a session's home.
pub struct Package<'a> {
    session: &'a Session,
    interpreter: PathBuf,
}

impl<'a> Package<'a> {
    pub async fn install(session: &'a Session, language: Language) -> Self {
        let cache =
            PathBuf::from(std::env::var_os("HERDR_CI_CACHE").expect("HERDR_CI_CACHE, as .ci/run sets it"));
        let (directory, interpreter, steps) = match language {
            Language::Python => (
                "python",
                cache.join("python-sdk/bin/python"),
                r#""$1" -m pip wheel --quiet --no-index --no-deps --no-build-isolation ./source
                   "$1" -m pip install --quiet --no-index --no-deps --target . herdr_sdk-*.whl"#,
            ),
            // Only the dependencies that it declares are there to be found.
            Language::TypeScript => (
                "typescript",
                "node".into(),
                r#"ln -s "$0/node_modules" source && npm pack --offline --silent ./source
                   mkdir -p node_modules/herdr-sdk
                   tar -xzf herdr-sdk-*.tgz --strip-components=1 -C node_modules/herdr-sdk
                   for name in $(node -p 'Object.keys(require("./node_modules/herdr-sdk/package.json").dependencies).join(" ")'); do
                       mkdir -p "node_modules/${name%/*}" && ln -s "$0/node_modules/$name" "node_modules/$name"
                   done
                   echo '{"type": "module"}' >package.json"#,
            ),
        };
        let script = format!(
            r#"mkdir source && tar -cC "$0" --exclude node_modules --exclude dist . | tar -xC source
               {steps}
               mv source/examples/* source/tests/* . && rm -r source"#
        );
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sdk").join(directory);
        Output::of(session.program("sh").args(["-ec", &script]).args([&source, &interpreter]))
            .await
            .success();
        Self { session, interpreter }
    }

    /// One of its examples or checks.
    pub fn program(&self, file: &str) -> Command {
        let mut command = self.session.program(&self.interpreter);
        command.arg(file);
        command
    }
}
