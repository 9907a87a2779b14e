from cfui.page import open_page

open_page("Practice", "")
