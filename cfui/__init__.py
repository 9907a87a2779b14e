"""What the pages share. Imports run pages → cfui → cfcore, never back."""
