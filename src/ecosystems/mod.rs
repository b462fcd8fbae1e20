//! What each family of tools defines.
