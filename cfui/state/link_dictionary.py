"""What a link is compressed against: text that most lessons contain. It keeps links, and so QR codes, small.

Never change it. Every version 1 link needs these very bytes in order to open.
"""

VERSION_1 = (
    '"User 1","User 2","User 3","User 4","User 5","Item 1","Item 2","Item 3","Item 4","Item 5","cosine""r'
    'aters""mean""item""learned""Neighbors""Factors"true,{"format":"cflab-lesson","version":1,"ratings":{'
    '"users":["Ana","Ben","Chloe","Dev","Eunji","Femi"],"items":["Alien","Dune","The Matrix","Amélie","Ti'
    'tanic","La La Land","Up"],"scale":[1.0,5.0],"rows":[[5,5,null,2,1,3,4],[null,null,3,null,null,1,4],['
    'null,5,5,3,3,3,4],[2,3,1,null,4,4,null],[1,null,2,4,4,null,null],[2,3,null,4,3,5,null]]},"cell":[0,2'
    '],"hide_cell":false,"example":"film_club","recipe":null,"upload":null,"knn":{"by":"user","k":3,"simi'
    'larity":{"measure":"pearson","norms":null,"significance":null,"importance":null},"formula":"lecture"'
    ',"peers":"nearest","negatives":"keep","baseline":{"method":"means","reg_user":15,"reg_item":10,"roun'
    'ds":10}},"beta":5,"importance_form":"ratings","pair":null,"solver":"als","sgd":{"solver":"sgd","fact'
    'ors":2,"reg":1,"steps":50,"learning_rate":0.05,"seed":0,"biases":null,"reg_bias":null,"penalty":"pla'
    'in","implicit":null,"order":"rows"},"iterations":20,"start":null,"rotation":0,"blanks_as_zeros":fals'
    'e,"held_out":[],"moment":null,"stride":"step","view":"step","left":"user","right":"als","tab":"","gu'
    'ide":null,"guess":null,"projector":{"on":false,"controls":["measure","k","solver","stepping"],"page"'
    ':"","revealed":0}}'
).encode()
