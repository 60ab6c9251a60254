//! All that editions differ in. Each difference is one named condition, and no other code compares editions.
//!
//! A change that a working game could notice waits for a new edition, and a game moves up only when its author says so.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    /// Of a game that names none.
    #[default]
    One = 1,
    Two = 2,
}

impl Edition {
    /// Of a new game.
    pub const LATEST: Self = Self::Two;

    pub fn from_number(number: u64) -> Option<Self> {
        [Self::One, Self::Two].into_iter().find(|edition| edition.number() == number)
    }

    /// As `cart.toml` and a cartridge write it.
    pub fn number(self) -> u64 {
        self as u64
    }

    pub fn is_from_a_later_release(number: u64) -> bool {
        number > Self::LATEST.number()
    }

    /// Otherwise `__mode` does nothing, and a weak table keeps its entries.
    pub fn weak_tables_let_go(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise lines break only at spaces, and each character takes one glyph of one font.
    pub fn text_follows_unicode(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise a map's object collides as its box or circle, whatever its outline and its tile's shapes are.
    pub fn objects_collide_in_their_shapes(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise triangles in space are not dithered unless a game asks, and are drawn in the order of its calls.
    pub fn dithers_and_sorts(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise there is no global `space`, and `gfx.view` takes one table.
    pub fn has_bodies_in_space(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise `data/` is a folder like any other.
    pub fn has_data_files(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise a dialogue's choices run off the top of a screen that is too low for them.
    pub fn choices_scroll(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise the focus goes back to the first widget whenever that one's label changes.
    pub fn menus_keep_their_focus(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise a texel's edge may be a quarter of a texel out on a vast triangle, and not a sixteenth.
    pub fn maps_textures_finely(self) -> bool {
        self >= Self::Two
    }
}

/// These decide how a game's files are read.
#[cfg(not(target_family = "wasm"))]
impl Edition {
    /// Otherwise a name keeps the form in which the file system stores it.
    pub fn names_are_composed(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise MP3, FLAC, tracker modules, JPEG sprites, glTF and BMFont are left out.
    pub fn takes_more_file_kinds(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise only `LOOPSTART`, `LOOPLENGTH` and `LOOPEND` count, and only in samples.
    pub fn reads_every_loop_tag(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise a sound is held whole, in 16 bits, unless `cart.toml` says.
    pub fn packs_sounds(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise `build` only warns of a script that cannot be compiled, and of a warp that leads nowhere.
    pub fn refuses_flawed_builds(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise a WAV whose size field was never filled in is silent.
    pub fn plays_unfinished_wavs(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise a variable font has whatever weight its file starts from.
    pub fn variable_fonts_are_regular(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise a name in OBJ ends at ` #`, a line names one library, pictures have no options, and no colour is
    /// converted.
    pub fn reads_materials_as_written(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise a cel's z-index counts the layers inside other groups, and a frame may last no time.
    pub fn follows_aseprite_closely(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise the classes and enums of Tiled's project file are not known.
    pub fn reads_tiled_projects(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise every area of Tiled's lies at 0, 0, and those of a linear LDtk world at -1, -1.
    pub fn lays_out_worlds(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise text objects and the tiles of LDtk entities are not drawn.
    pub fn draws_every_object(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise isometric and hexagonal cells of odd size round down.
    pub fn rounds_cells_as_tiled(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise an isometric tileset's collision shapes lie flat on the screen.
    pub fn projects_tile_shapes(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise the maps that LDtk exports beside a project are areas too.
    pub fn skips_ldtk_exports(self) -> bool {
        self >= Self::Two
    }

    /// Otherwise an LDtk value such as `no_collision` is solid for having that word in it.
    pub fn heeds_negated_names(self) -> bool {
        self >= Self::Two
    }
}
